include { ONCOMETRIC_COMPARE                            } from '../../modules/compare'
include { ONCOMETRIC_EVALUATE                           } from '../../modules/evaluate'
include { ONCOMETRIC_MERGE                              } from '../../modules/merge'
include { labelled ; learning ; whenComplete ; withPlan } from './channels'

workflow EVALUATE_METHODS {
    take:
    ch_plans
    ch_cohorts // [[id], cohort.h5ad]

    main:
    ONCOMETRIC_EVALUATE(
        withPlan(ch_cohorts, ch_plans)
            .filter { plan, _meta, _cohort -> plan.evaluated }
            .flatMap { plan, _meta, cohort -> evaluationTasks(plan, cohort) }
    )

    ch_parts = ONCOMETRIC_EVALUATE.out.h5ad.filter { meta, _evaluation -> meta.repeat }
    ONCOMETRIC_MERGE(whenComplete(ch_parts, ch_plans) { plan -> plan.repeats })

    h5ad = wholes(ONCOMETRIC_EVALUATE.out.h5ad, ONCOMETRIC_MERGE.out.h5ad)
    metrics = wholes(ONCOMETRIC_EVALUATE.out.metrics, ONCOMETRIC_MERGE.out.metrics)
    panels = wholes(ONCOMETRIC_EVALUATE.out.panels, ONCOMETRIC_MERGE.out.panels)

    ONCOMETRIC_COMPARE(
        withPlan(h5ad, ch_plans)
            .map { plan, _meta, evaluation -> [plan: plan, evaluation: evaluation] }
            .toSortedList { first, second -> first.plan.id <=> second.plan.id }
            .map { rows -> rows.unique(false) { row -> sourceOf(row.plan) } }
            .filter { rows -> rows.size() > 1 }
            .map { rows -> [[id: 'comparison'], rows.collect { row -> row.evaluation }] }
    )

    comparison = ONCOMETRIC_COMPARE.out.comparison
    versions = ONCOMETRIC_EVALUATE.out.versions.mix(ONCOMETRIC_MERGE.out.versions, ONCOMETRIC_COMPARE.out.versions)

    emit:
    metrics    // [[id], metrics.tsv]
    panels     // [[id], panels.tsv]
    h5ad       // [[id], evaluation.h5ad]
    comparison // [[id], comparison.tsv]
    versions
}

// Starting a task costs more than a small cohort's repeat. The methods stay together, because they share each fold's preprocessing.
def evaluationTasks(plan, cohort) {
    def options = plan.options.evaluate + [repeats: plan.repeats, name: plan.id]
    if (plan.repeats == 1 || cohort.size() < plan.split_megabytes * 1e6) {
        return [learning([id: plan.id], cohort, options)]
    }
    return (1..plan.repeats).collect { repeat -> learning([id: plan.id, repeat: repeat], cohort, options + [only_repeat: repeat]) }
}

def wholes(ch_evaluated, ch_merged) {
    return labelled(ch_evaluated.filter { meta, _result -> !meta.repeat }.mix(ch_merged))
}

// Rows that differ only in their options are one cohort, which must not count twice in a test.
def sourceOf(plan) {
    return [plan.expression, plan.samples ?: []].flatten().collect { path -> path.toUriString() }.join('\n') + plan.label
}
