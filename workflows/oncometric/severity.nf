include { ONCOMETRIC_IMPORT as ONCOMETRIC_IMPORT_QUERY } from '../../modules/import'
include { ONCOMETRIC_SEVERITY                          } from '../../modules/severity'
include { importing ; labelled ; withPlan              } from './channels'

workflow SCORE_SEVERITY {
    take:
    ch_plans
    ch_cohorts // [[id], cohort.h5ad], scored between its own controls
    ch_models  // [[id, method], severity_model.h5ad], against which the query is scored

    main:
    ONCOMETRIC_IMPORT_QUERY(
        withPlan(ch_models, ch_plans)
            .filter { plan, _meta, _model -> plan.query }
            .map { plan, meta, model -> importing(meta, plan.query, plan.options.query, model) }
    )

    ch_by_controls = withPlan(ch_cohorts, ch_plans).flatMap { plan, _meta, cohort ->
        plan.scored.collect { method -> [[id: plan.id, method: method, options: plan.options.severity + [method: method]], cohort, [], []] }
    }
    ch_by_model = ch_models.join(labelled(ONCOMETRIC_IMPORT_QUERY.out.cohort)).map { meta, model, query -> [meta, query, [], model] }
    ONCOMETRIC_SEVERITY(ch_by_controls.mix(ch_by_model))

    groups = labelled(ONCOMETRIC_SEVERITY.out.groups)
    samples = labelled(ONCOMETRIC_SEVERITY.out.samples)
    h5ad = labelled(ONCOMETRIC_SEVERITY.out.h5ad)
    versions = ONCOMETRIC_IMPORT_QUERY.out.versions.mix(ONCOMETRIC_SEVERITY.out.versions)

    emit:
    groups  // [[id, method], severity_groups.tsv]
    samples // [[id, method], severity_samples.tsv]
    h5ad    // [[id, method], severity.h5ad]
    versions
}
