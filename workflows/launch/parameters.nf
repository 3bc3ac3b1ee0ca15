// Reads the parameters as the user meant them, or stops the run with every fault found.

include { cohortSchema ; convertAll ; editDistance ; nearest ; schemaGroups ; stopOn } from '../oncometric/schema'

def checkedParameters(given, strayWords) {
    def schema = schemaGroups().run['properties'] + cohortSchema()
    def named = given.collectEntries { name, value -> [snakeCase(name), value] }
    def fromFile = namesInParamsFile()
    // An institution's config sets parameters of its own.
    def foreign = named.keySet().findAll { name -> !schema[name] && !typed(name) && !(name in fromFile) }
    foreign.each { name -> warnOfTypo(name, schema) }
    def ours = named.findAll { name, _value -> !(name in foreign) }

    stopOn(typingFaults(ours, schema, strayWords))
    def (values, problems) = convertAll(ours.collectEntries { name, value -> [name, asTyped(name, value)] }, schema, workflow.launchDir)
    stopOn(problems)
    return values
}

// Nextflow turns --top-genes into topGenes.
def snakeCase(name) {
    return name.replaceAll(/(?<=[a-z])([A-Z])/, '_$1').replace('-', '_').toLowerCase()
}

def namesInParamsFile() {
    def found = workflow.commandLine =~ /(?i) -params-file[ =]+['"]?(.+?\.(?:json|ya?ml))(?=['"\s]|$)/
    def path = found ? found[0][1] : System.getenv('NXF_PARAMS_FILE')
    if (!path) {
        return []
    }
    def text = file(path, glob: false).text
    def values = path.toLowerCase().endsWith('.json') ? new groovy.json.JsonSlurper().parseText(text) : new org.yaml.snakeyaml.Yaml().load(text)
    return (values ?: [:]).keySet().collect { name -> snakeCase(name.toString()) }
}

def warnOfTypo(name, schema) {
    def similar = nearest(name, schema.keySet())
    if (editDistance(name, similar) == 1) {
        log.warn("params.${name} is not a parameter of this pipeline, and is ignored. Did you mean ${similar}?")
    }
}

// What Nextflow would lose or misread without a word.
def typingFaults(named, schema, strayWords) {
    def known = named.keySet().findAll { name -> schema[name] }
    def bare = known.findAll { name -> schema[name].type != 'boolean' && named[name].toString() == 'true' && '' in typed(name) }
    def repeated = known.findAll { name -> schema[name].format?.startsWith('file-path') && typed(name).size() > 1 }
    return [
        bare.collect { name -> "--${name} needs a value. Write one that starts with a dash as --${name}=VALUE." },
        repeated.collect { name -> "--${name} is given twice, and Nextflow keeps only the last. Name several files by one pattern, such as '{a,b}.tsv'." },
        strayWords ? ["No parameter takes '${strayWords[0]}'. Put quotes round a pattern, or a value with spaces."] : [],
    ].flatten()
}

// The word after each --name on the command line, or '' where there is none.
def typed(name) {
    def found = workflow.commandLine =~ '(?i) --' + name.split('_').collect { word -> java.util.regex.Pattern.quote(word) }.join('[-_]?') + /(?:=(\S*)| +((?:-\d|[^-\s])\S*)|(?=[ .]|$))/
    return found.collect { match -> match.tail().findAll().join('') }
}

// Before 25.10, Nextflow turns the label 01 into the number 1, and TRUE into true.
def asTyped(name, value) {
    def word = value instanceof Number || value instanceof Boolean ? typed(name).takeRight(1).join('') : ''
    return word.replaceAll(/['"]/, '') ?: value
}

def checkContainer(image) {
    if (workflow.containerEngine in ['apptainer', 'singularity'] && image.startsWith('localhost/')) {
        stopOn(["${workflow.containerEngine} cannot read ${image}. Build a file with `make sif`, and name it with --container."])
    }
}
