// Decides which steps a cohort needs, and the options that each step gets.

// `values` are the parameters that the user set, converted by `schema`.
def planCohort(values, schema) {
    def all = schema.collectEntries { name, spec -> [name, spec['default']] } + values
    def metrics = all.methods.findAll { method -> method in schema.methods['x-metrics'] }
    def evaluates = all.expression != null && values.getOrDefault('evaluate', all.train)
    return all + [
        trained: all.expression && all.train ? metrics : [],
        scored: all.negative != null ? metrics : [],
        evaluated: evaluates ? (all.methods + all.baselines - 'none').unique() : [],
        repeats: all.fold_column ? 1 : all.repeats,
        options: optionsByCommand(values, schema),
        given: values,
        parameters: all + [evaluate: evaluates],
    ]
}

// Only what the user set is passed on, and only to the steps that use it, so -resume reruns no other.
def optionsByCommand(values, schema) {
    def options = ['import', 'query', 'preprocess', 'train', 'classify', 'severity', 'evaluate'].collectEntries { command ->
        def used = values.findAll { name, _value -> command in schema[name]['x-commands'] }
        [command, used.collectEntries { name, value -> [schema[name]['x-option'] ?: name, value] }.sort()]
    }
    // With no --expression, the plain reading options can only describe the query.
    return values.expression ? options : options + [query: options['import'] + options.query]
}

// Each step that publishes for a cohort: its module, and its folder among the results.
def plannedSteps(plan) {
    def models = plan.trained + (plan.model ? ['saved-model'] : [])
    def severityModels = plan.severity_model ? ['saved-severity-model'] : []
    def folders = [
        'import': plan.expression ? ['data'] : [],
        preprocess: plan.trained ? ['data'] : [],
        train: plan.trained,
        classify: plan.query ? models : [],
        severity: plan.scored + severityModels,
        evaluate: plan.evaluated ? ['evaluation'] : [],
    ]
    def steps = folders.collectMany { module, names -> names.collect { name -> [module: module, folder: "${plan.id}/${name}"] } }
    return steps + [[module: 'report', folder: plan.id]]
}

// The results that a cohort's report waits for.
def resultCount(plan) {
    def shown = ['import', 'train', 'classify', 'severity', 'evaluate']
    return plannedSteps(plan).count { step -> step.module in shown } + (plan.model ? 1 : 0)
}

def contradictions(plan) {
    def saved = plan.model || plan.severity_model
    def faults = [
        [!(plan.id ==~ /[A-Za-z0-9][\w.-]*/), "--id names a folder, so it takes only letters, digits, '_', '.' and '-', not '${plan.id}'."],
        [!plan.expression && !saved, 'Give --expression and --samples to train, or --model and --query to classify.'],
        [plan.expression && saved, 'A saved model takes its new samples as --query. Leave out either --expression or the model.'],
        [saved && !plan.query, 'A saved model needs --query: the samples to apply it to.'],
        [(plan.negative == null) != (plan.positive == null), 'Severity needs both --negative and --positive.'],
        [plan.negative != null && !plan.expression, '--negative and --positive are groups of --expression, which is missing.'],
        [plan.negative != null && !plan.scored, 'Severity needs one of --methods to learn a metric.'],
        [plan.expression && plan.query && !plan.trained, '--query needs a model: keep --train on, and let one of --methods learn a metric.'],
        [plan.expression && !plan.trained && !plan.scored && !plan.evaluated, 'Nothing is left to do: no training, severity or evaluation.'],
    ]
    return faults.findAll { found, _message -> found }.collect { _found, message -> message }
}
