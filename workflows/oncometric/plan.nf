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
        options: optionsByStep(values, schema),
        given: values,
        parameters: all + [evaluate: evaluates],
    ]
}

// Only what the user set is passed on, and only to the steps that use it, so -resume reruns no other.
def optionsByStep(values, schema) {
    def steps = ['import', 'query', 'local', 'preprocess', 'train', 'adapt', 'classify', 'severity', 'evaluate', 'report']
    def options = steps.collectEntries { step ->
        def used = values.findAll { name, _value -> step in schema[name]['x-commands'] }
        [step, used.collectEntries { name, value -> [schema[name]['x-option'] ?: name, value] }.sort()]
    }
    // With no --expression, the plain reading options can only describe the query.
    def query = values.expression ? options.query : options['import'] + options.query
    // The local samples come from the query's site, in files of the same kind.
    def local = query.findAll { name, _value -> name != 'samples' } + options.local
    // Ids are replaced as a cohort is read, so no later task sees a real one. Other columns are dropped unless they are needed.
    def privacy = values.pseudonymize ? [pseudonymize: true] : [:]
    def needed = values.pseudonymize ? [keep: values.subMap('keep', 'study', 'fold_column').values().flatten()] : [:]
    return options + [
        'import': options['import'] + privacy + needed,
        query: query,
        local: local + privacy,
        adapt: (values.query_scale ? [scale: values.query_scale] : [:]) + options.adapt,
        train: options.train + (values.panel?.size() == 1 ? [panel: values.panel.first()] : [:]),
        report: options.report + (values.id ? [name: values.id] : [:]),
    ]
}

// Each step that publishes for a cohort: its module, and its folder among the results.
def plannedSteps(plan) {
    def models = plan.trained + (plan.model ? ['saved-model'] : [])
    def severityModels = plan.severity_model ? ['saved-severity-model'] : []
    def folders = [
        'import': plan.expression ? ['data'] : [],
        preprocess: plan.trained ? ['data'] : [],
        train: plan.trained,
        adapt: plan.adapt ? models + severityModels : [],
        export: plan.export ? models : [],
        classify: plan.query ? models : [],
        compare: plan.earlier_calls ? models : [],
        severity: plan.scored + (plan.query ? severityModels : []),
        evaluate: plan.evaluated ? ['evaluation'] : [],
    ]
    def steps = folders.collectMany { module, names -> names.collect { name -> [module: module, folder: "${plan.id}/${name}"] } }
    // An import may also write a key.
    def keyed = plan.pseudonymize ? (plan.expression ? [''] : []) + folders.adapt.collect { name -> "/${name}" } : []
    def keys = keyed.collect { name -> [module: 'import', folder: "pseudonym_keys/${plan.id}${name}"] }
    return [steps, keys, [module: 'report', folder: plan.id]].flatten()
}

// The results that a cohort's report waits for.
def resultCount(plan) {
    def shown = ['import', 'train', 'classify', 'severity', 'evaluate']
    return plannedSteps(plan).count { step -> step.module in shown && step.folder.startsWith("${plan.id}/") } + (plan.model ? 1 : 0)
}

def contradictions(plan) {
    def saved = plan.model || plan.severity_model
    def classifies = plan.trained || plan.model
    def faults = [
        [!(plan.id ==~ /[A-Za-z0-9][\w.-]*/), "--id names a folder, so it takes only letters, digits, '_', '.' and '-', not '${plan.id}'."],
        [!plan.expression && !saved, 'Give --expression and --samples to train, or --model and --query to classify.'],
        [plan.expression && saved, 'A saved model takes its new samples as --query. Leave out either --expression or the model.'],
        [saved && !plan.query && !plan.adapt && !plan.export, 'A saved model needs --query, --adapt or --export.'],
        [saved && !plan.query && plan.samples, 'With a saved model, --samples describes --query. Label the local samples with --adapt_samples.'],
        [plan.adapt_samples && !plan.adapt, '--adapt_samples describes --adapt, which is missing.'],
        [plan.export && !classifies, '--export needs a model that classifies: train one, or give --model.'],
        [plan.earlier_calls && !(classifies && plan.query), '--earlier_calls are compared with new calls, which need --query and a model.'],
        [plan.pseudonymize && !plan.expression && !plan.adapt, '--pseudonymize cannot change the ids in a saved model. Train it again with that option.'],
        [plan.panel?.size() > 1 && !plan.evaluated, 'Several sizes of --panel are for evaluation. To train a panel, give one.'],
        [(plan.negative == null) != (plan.positive == null), 'Severity needs both --negative and --positive.'],
        [plan.negative != null && !plan.expression, '--negative and --positive are groups of --expression, which is missing.'],
        [plan.negative != null && !plan.scored, 'Severity needs one of --methods to learn a metric.'],
        [plan.expression && (plan.query || plan.adapt) && !plan.trained, "--${plan.query ? 'query' : 'adapt'} needs a model: keep --train on, and let one of --methods learn a metric."],
        [plan.expression && !plan.trained && !plan.scored && !plan.evaluated, 'Nothing is left to do: no training, severity or evaluation.'],
    ]
    return faults.findAll { found, _message -> found }.collect { _found, message -> message }
}
