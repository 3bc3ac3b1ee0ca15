include { ONCOMETRIC_CLASSIFY                            } from '../../modules/classify'
include { ONCOMETRIC_COMPARE as ONCOMETRIC_COMPARE_CALLS } from '../../modules/compare'
include { ONCOMETRIC_IMPORT as ONCOMETRIC_IMPORT_QUERY   } from '../../modules/import'
include { importing ; labelled ; readingMeta ; withPlan  } from './channels'

workflow CALL_QUERIES {
    take:
    ch_plans
    ch_models // [[id, method], model.h5ad]

    main:
    // Classify reads a query itself, which saves a task, unless there is a sheet or a gene map to join.
    ch_queries = withPlan(ch_models, ch_plans)
        .filter { plan, _meta, _model -> plan.query }
        .branch { plan, _meta, _model ->
            joined: plan.options.query.samples || plan.options.query.gene_map
            plain: true
        }

    ONCOMETRIC_IMPORT_QUERY(ch_queries.joined.map { plan, meta, model -> importing(meta, plan.query, plan.options.query, model) })

    ch_joined = withPlan(ch_models.join(labelled(ONCOMETRIC_IMPORT_QUERY.out.cohort)), ch_plans).map { plan, meta, model, query ->
        [meta + [save_model: plan.save_model, options: plan.options.classify], model, query]
    }
    ch_plain = ch_queries.plain.map { plan, meta, model ->
        [readingMeta(meta + [save_model: plan.save_model], plan.query, plan.options.query + plan.options.classify), model, plan.query]
    }
    ONCOMETRIC_CLASSIFY(ch_joined.mix(ch_plain))

    predictions = labelled(ONCOMETRIC_CLASSIFY.out.predictions)
    neighbours = labelled(ONCOMETRIC_CLASSIFY.out.neighbours)
    h5ad = labelled(ONCOMETRIC_CLASSIFY.out.h5ad)
    validation = labelled(ONCOMETRIC_CLASSIFY.out.validation)

    ONCOMETRIC_COMPARE_CALLS(
        withPlan(h5ad, ch_plans)
            .filter { plan, _meta, _calls -> plan.earlier_calls }
            .map { plan, meta, calls -> [meta, [plan.earlier_calls, calls]] }
    )

    changes = ONCOMETRIC_COMPARE_CALLS.out.changes
    versions = ONCOMETRIC_IMPORT_QUERY.out.versions.mix(ONCOMETRIC_CLASSIFY.out.versions, ONCOMETRIC_COMPARE_CALLS.out.versions)

    emit:
    predictions // [[id, method], predictions.tsv]
    neighbours  // [[id, method], neighbours.tsv]
    h5ad        // [[id, method], predictions.h5ad]
    validation  // [[id, method], validation.tsv]
    changes     // [[id, method], changes.tsv]
    versions
}
