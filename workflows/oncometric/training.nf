include { ONCOMETRIC_PREPROCESS          } from '../../modules/preprocess'
include { ONCOMETRIC_TRAIN               } from '../../modules/train'
include { labelled ; learning ; withPlan } from './channels'

workflow TRAIN_MODELS {
    take:
    ch_plans
    ch_cohorts // [[id], cohort.h5ad]

    main:
    ONCOMETRIC_PREPROCESS(
        withPlan(ch_cohorts, ch_plans)
            .filter { plan, _meta, _cohort -> plan.trained }
            .map { plan, meta, cohort -> [meta + [options: plan.options.preprocess], cohort, []] }
    )

    ONCOMETRIC_TRAIN(
        withPlan(ONCOMETRIC_PREPROCESS.out.prepared, ch_plans).flatMap { plan, _meta, prepared ->
            plan.trained.collect { method -> learning([id: plan.id, method: method], prepared, plan.options.train + [method: method]) }
        }
    )

    model = labelled(ONCOMETRIC_TRAIN.out.model)
    versions = ONCOMETRIC_PREPROCESS.out.versions.mix(ONCOMETRIC_TRAIN.out.versions)

    emit:
    model // [[id, method], model.h5ad]
    versions
}
