// Another project's pipeline. The tests put a copy of oncometric, without its configuration, in ./oncometric.

include { ONCOMETRIC_CLASSIFY } from './oncometric/modules/classify'
include { ONCOMETRIC_TRAIN    } from './oncometric/modules/train'
include { ONCOMETRIC          } from './oncometric/workflows/oncometric'

workflow {
    def expression = file('data/expression.tsv.gz')
    def samples = file('data/samples.tsv')
    def hierarchy = file('data/hierarchy.tsv')
    def query = file('data/query.tsv.gz')

    ONCOMETRIC_TRAIN(channel.of([[id: 'modules', tables: ['samples', 'hierarchy']], expression, [samples, hierarchy]]))
    ONCOMETRIC_CLASSIFY(ONCOMETRIC_TRAIN.out.model.map { meta, model -> [meta, model, query] })

    ONCOMETRIC(channel.of([id: 'workflow', expression: expression, samples: samples, hierarchy: hierarchy, query: query, evaluate: false]))

    ONCOMETRIC_CLASSIFY.out.predictions
        .mix(ONCOMETRIC.out.predictions, ONCOMETRIC.out.report)
        .subscribe { meta, result -> result.copyTo("results/${meta.id}/${result.name}") }
}
