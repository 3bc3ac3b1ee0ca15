// Reads nextflow_schema.json, and converts values to the types that it declares.

def schemaGroups() {
    def schema = file("${moduleDir}/../../nextflow_schema.json", glob: false)
    return new groovy.json.JsonSlurper().parseText(schema.text)['$defs']
}

// Every parameter that may differ between cohorts, by name.
def cohortSchema() {
    return schemaGroups()
        .findAll { key, _group -> key != 'run' }
        .collectEntries { _key, group -> group['properties'] }
        .collectEntries { name, spec -> [name, spec['x-list'] && spec['default'] ? spec + ['default': spec['default'].tokenize(',')] : spec] }
}

def stopOn(problems) {
    if (problems) {
        error(problems.unique().join('\n') + '\nSee --help for every parameter.')
    }
}

// Returns [values, problems]. Relative paths start from `folder`.
def convertAll(given, schema, folder) {
    def values = [:]
    def problems = []
    given.each { name, value ->
        if (!schema.containsKey(name)) {
            problems << "--${name} is not a parameter. Did you mean --${nearest(name, schema.keySet())}?"
        }
        else if (!isBlank(value)) {
            try {
                values[name] = converted(value, schema[name], folder)
            }
            catch (IllegalArgumentException fault) {
                problems << "--${name} ${fault.message}"
            }
        }
    }
    return [values, problems]
}

// A remote file cannot be compared with null, and false and 0 are values.
def isBlank(value) {
    return value == null || value.toString() in ['', '[]']
}

// Everything goes through text, because releases of Nextflow differ in the types that they guess.
def converted(value, spec, folder) {
    if (spec.format == 'file-path-pattern') {
        return [value].flatten().collectMany { pattern -> matchingFiles(pattern, folder) }
    }
    if (spec.format == 'file-path') {
        return existingFile(located(value, folder))
    }
    if (spec['x-list']) {
        // The items of a list from a params file may hold commas.
        def items = (value instanceof List ? value : value.toString().tokenize(',')).collect { item -> item.toString().trim() }.findAll().unique()
        demand(items, 'needs a value.')
        return items.collect { item -> converted(item, spec['x-list'], folder) }
    }
    def text = value.toString()
    if (spec.type == 'boolean') {
        return chosen(text.toLowerCase(), ['true', 'false']) == 'true'
    }
    return spec.type == 'string' ? chosen(text, spec['enum']) : number(text, spec)
}

def number(text, spec) {
    def whole = spec.type == 'integer'
    demand(whole ? text.isBigInteger() : text.isBigDecimal(), "must be a ${whole ? 'whole ' : ''}number, not '${text}'.")
    def value = whole ? text.toBigInteger() : text.toBigDecimal()
    def bounds = spec.allOf?.first() ?: spec
    demand(bounds.minimum == null || value >= bounds.minimum, "must be at least ${bounds.minimum}, not ${text}.")
    demand(bounds.maximum == null || value <= bounds.maximum, "must be at most ${bounds.maximum}, not ${text}.")
    return value
}

def chosen(text, choices) {
    if (choices) {
        demand(text in choices, "must be one of ${choices.join(', ')}, not '${text}'. Did you mean ${nearest(text, choices)}?")
    }
    return text
}

def located(path, folder) {
    if (path instanceof Path) {
        return path
    }
    def text = path.toString()
    return text =~ /^(\/|\w+:\/)/ ? file(text, glob: false) : folder.resolve(text).normalize()
}

def existingFile(path) {
    demand(path.exists(), "names ${path.toUriString()}, which does not exist.")
    demand(!path.isDirectory(), "names the folder ${path.toUriString()}. Give a file.")
    demand(!path.toString().contains('$'), "names ${path.toUriString()}, but Nextflow cannot stage a path with a dollar sign. Rename it.")
    return path
}

// A file's own name wins over reading that name as a pattern.
def matchingFiles(pattern, folder) {
    def path = located(pattern, folder)
    def matches = path.exists() ? [path] : files(path.toUriString()).toSorted { match -> match.toUriString() }
    demand(matches, "names ${path.toUriString()}, which matches no file.")
    return matches.collect { match -> existingFile(match) }
}

def demand(condition, message) {
    if (!condition) {
        throw new IllegalArgumentException(message.toString())
    }
}

def nearest(word, names) {
    return names.min { name -> editDistance(word.toLowerCase(), name.toLowerCase()) }
}

def editDistance(from, to) {
    def lastRow = from.toList().inject((0..to.size()).toList()) { above, letter ->
        def row = [above[0] + 1]
        to.toList().eachWithIndex { other, column ->
            row << [row[column] + 1, above[column + 1] + 1, above[column] + (letter == other ? 0 : 1)].min()
        }
        row
    }
    return lastRow.last()
}
