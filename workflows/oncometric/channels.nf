// How results travel between the subworkflows. An item is [meta, file], where meta has the cohort's id and often a method.

def identity(meta) {
    return meta.subMap('id', 'method')
}

// Drops a task's options from its meta, so that items can be joined.
def labelled(ch_files) {
    return ch_files.map { meta, result -> [identity(meta), result] }
}

// [meta, ...] gives [plan, meta, ...]. Plans stay out of the tasks, whose hashes would change with any parameter.
def withPlan(ch_items, ch_plans) {
    return ch_plans
        .map { plan -> [plan.id, plan] }
        .combine(ch_items.map { item -> [item[0].id, [identity(item[0])] + item.tail()] }, by: 0)
        .map { _id, plan, item -> [plan] + item }
}

// Gathers each cohort's items into [[id], files], in the order of the methods.
// A cohort with a failed task never completes, so that no partial result passes for a whole one.
def whenComplete(ch_files, ch_plans, expectedCount) {
    return withPlan(ch_files, ch_plans)
        .map { plan, meta, result -> [groupKey(plan.id, expectedCount.call(plan)), [rank: plan.methods.indexOf(meta.method), file: result]] }
        .groupTuple()
        .map { id, items ->
            def ordered = items.toSorted { first, second -> first.rank <=> second.rank ?: first.file.toUriString() <=> second.file.toUriString() }
            [[id: id.toString()], ordered.collect { item -> item.file }]
        }
}

// The model that a parameter names, as if a method called saved-model or saved-severity-model had made it.
def savedModels(ch_plans, parameter) {
    return ch_plans
        .filter { plan -> plan[parameter] }
        .map { plan -> [[id: plan.id, method: 'saved-' + parameter.replace('_', '-')], plan[parameter]] }
}

// The input of a task that learns. Options that are files must be staged, so they travel where the sheets would.
def learning(meta, cohort, options) {
    def files = options.findAll { _name, value -> value instanceof Path }
    return [meta + [options: withoutFiles(options), tables: files.keySet().toList()], cohort, files.values().toList()]
}

// The meta of a task that reads users' files. Their folders may name the samples, and a download loses them.
def readingMeta(meta, expression, options) {
    return meta + [options: withoutFiles(options), folders: expression.collect { path -> path.parent?.name ?: '.' }]
}

// The input of ONCOMETRIC_IMPORT.
def importing(meta, expression, options, model) {
    return [readingMeta(meta, expression, options), expression, options.samples ?: [], options.gene_map ?: [], model]
}

def withoutFiles(options) {
    return options.findAll { _name, value -> ![value].flatten().any { item -> item instanceof Path } }
}
