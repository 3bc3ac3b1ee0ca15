include { schemaGroups } from '../oncometric/schema'

def versionText() {
    return "${workflow.manifest.name} ${workflow.manifest.version}"
}

def helpText() {
    def usage = """\
        ${versionText()}: ${workflow.manifest.description}

          nextflow run . --expression FILE --samples FILE [--query FILE] [--negative GROUP --positive GROUP]
          nextflow run . --model FILE --query FILE
          nextflow run . --model FILE --adapt FILE [--adapt_samples FILE] --query FILE
          nextflow run . --input cohorts.csv
        """.stripIndent()
    def groups = schemaGroups().values().collect { group ->
        "${group.title}\n" + group['properties'].collect { name, spec -> helpLine(name, spec) }.join('')
    }
    return ([usage] + groups).join('\n')
}

def helpLine(name, spec) {
    def choices = spec['enum'] ?: spec['x-list']?.get('enum')
    def notes = [choices ? choices.join(' | ') : null, spec['default'] == null ? null : "default: ${spec['default']}"].findAll()
    return "  --${name.padRight(20)} ${spec.description}${notes ? " [${notes.join('; ')}]" : ''}\n"
}
