include { ONCOMETRIC_EXPORT                                            } from '../../modules/export'
include { ONCOMETRIC_IMPORT                                            } from '../../modules/import'
include { ONCOMETRIC_REPORT                                            } from '../../modules/report'
include { ADAPT_MODELS                                                 } from './adapting'
include { CALL_QUERIES                                                 } from './calling'
include { importing ; labelled ; savedModels ; whenComplete ; withPlan } from './channels'
include { EVALUATE_METHODS                                             } from './evaluation'
include { contradictions ; planCohort ; resultCount                    } from './plan'
include { cohortSchema ; convertAll ; stopOn                           } from './schema'
include { SCORE_SEVERITY                                               } from './severity'
include { TRAIN_MODELS                                                 } from './training'

workflow ONCOMETRIC {
    take:
    ch_cohorts // a map of parameters per cohort, such as [id: 'aml', expression: file, samples: file, query: file]

    main:
    ch_plans = ch_cohorts.map { cohort -> checkedPlan(cohort) }

    ONCOMETRIC_IMPORT(
        ch_plans
            .filter { plan -> plan.expression }
            .map { plan -> importing([id: plan.id], plan.expression, plan.options['import'], []) }
    )
    ch_imported = ONCOMETRIC_IMPORT.out.cohort // [meta, cohort.h5ad]

    EVALUATE_METHODS(ch_plans, ch_imported)
    TRAIN_MODELS(ch_plans, ch_imported)

    ADAPT_MODELS(ch_plans, TRAIN_MODELS.out.model.mix(savedModels(ch_plans, 'model'), savedModels(ch_plans, 'severity_model')))
    ch_models = ADAPT_MODELS.out.ready.branch { meta, _model ->
        scoring: meta.method == 'saved-severity-model'
        calling: true
    }

    CALL_QUERIES(ch_plans, ch_models.calling)
    SCORE_SEVERITY(ch_plans, ch_imported, ch_models.scoring)
    ONCOMETRIC_EXPORT(
        withPlan(ch_models.calling, ch_plans)
            .filter { plan, _meta, _model -> plan.export }
            .map { _plan, meta, model -> [meta, model] }
    )

    ch_results = ch_imported.mix(ch_models.calling, CALL_QUERIES.out.h5ad, SCORE_SEVERITY.out.h5ad, EVALUATE_METHODS.out.h5ad)
    ch_complete = whenComplete(ch_results, ch_plans) { plan -> resultCount(plan) }
    ONCOMETRIC_REPORT(withPlan(ch_complete, ch_plans).map { plan, meta, results -> [meta + [options: plan.options.report], results] })

    // The strict parser of 25.04 loses an output that is assigned under `emit`.
    model = TRAIN_MODELS.out.model
    predictions = CALL_QUERIES.out.predictions
    neighbours = CALL_QUERIES.out.neighbours
    severity_groups = SCORE_SEVERITY.out.groups
    severity = SCORE_SEVERITY.out.samples
    metrics = EVALUATE_METHODS.out.metrics
    comparison = EVALUATE_METHODS.out.comparison
    report = labelled(ONCOMETRIC_REPORT.out.html)
    multiqc = labelled(ONCOMETRIC_REPORT.out.multiqc)
    adapted_model = ADAPT_MODELS.out.adapted
    exported_model = ONCOMETRIC_EXPORT.out.model
    validation = CALL_QUERIES.out.validation
    changes = CALL_QUERIES.out.changes
    panels = EVALUATE_METHODS.out.panels
    versions = ONCOMETRIC_IMPORT.out.versions.mix(
        EVALUATE_METHODS.out.versions,
        TRAIN_MODELS.out.versions,
        ADAPT_MODELS.out.versions,
        CALL_QUERIES.out.versions,
        SCORE_SEVERITY.out.versions,
        ONCOMETRIC_EXPORT.out.versions,
        ONCOMETRIC_REPORT.out.versions,
    )

    emit:
    model           // [[id, method], model.h5ad]
    predictions     // [[id, method], predictions.tsv]
    neighbours      // [[id, method], neighbours.tsv]
    severity_groups // [[id, method], severity_groups.tsv]
    severity        // [[id, method], severity_samples.tsv]
    metrics         // [[id], metrics.tsv]
    comparison      // [[id], comparison.tsv]
    report          // [[id], report.html]
    multiqc         // [[id], *_mqc.json]
    adapted_model   // [[id, method], adapted_model.h5ad]
    exported_model  // [[id, method], exported_model.h5ad]
    validation      // [[id, method], validation.tsv]
    changes         // [[id, method], changes.tsv]
    panels          // [[id], panels.tsv]
    versions        // versions.yml, of each task
}

def checkedPlan(cohort) {
    def schema = cohortSchema()
    def (values, faults) = convertAll(cohort, schema, workflow.launchDir)
    def plan = planCohort(values, schema)
    stopOn((faults ?: contradictions(plan)).collect { problem -> "Cohort ${plan.id}: ${problem}" })
    return plan
}
