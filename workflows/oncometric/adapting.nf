include { ONCOMETRIC_ADAPT                             } from '../../modules/adapt'
include { ONCOMETRIC_IMPORT as ONCOMETRIC_IMPORT_LOCAL } from '../../modules/import'
include { importing ; labelled ; withPlan              } from './channels'

workflow ADAPT_MODELS {
    take:
    ch_plans
    ch_models // [[id, method], a model or a severity model]

    main:
    ch_planned = withPlan(ch_models, ch_plans).branch { plan, _meta, _model ->
        moving: plan.adapt
        staying: true
    }

    ONCOMETRIC_IMPORT_LOCAL(ch_planned.moving.map { plan, meta, model -> importing(meta, plan.adapt, plan.options.local, model) })

    ONCOMETRIC_ADAPT(
        withPlan(ch_models.join(labelled(ONCOMETRIC_IMPORT_LOCAL.out.cohort)), ch_plans).map { plan, meta, model, local ->
            [meta + [options: plan.options.adapt], model, local, []]
        }
    )

    adapted = labelled(ONCOMETRIC_ADAPT.out.model)
    ready = ch_planned.staying.map { _plan, meta, model -> [meta, model] }.mix(adapted)
    versions = ONCOMETRIC_IMPORT_LOCAL.out.versions.mix(ONCOMETRIC_ADAPT.out.versions)

    emit:
    adapted // [[id, method], adapted_model.h5ad]
    ready   // [[id, method], model]: each that came in, adapted if its cohort has local samples
    versions
}
