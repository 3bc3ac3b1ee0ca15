// Keeps one run's results apart from another's, and from the user's own files.
//
// Before its first task, a run checks that the paths it will write are free, and lists them in
// pipeline_info/outputs.txt. So even after a kill, the next run knows which files are results, and moves them aside.

include { plannedSteps } from '../oncometric/plan'
include { stopOn       } from '../oncometric/schema'

def prepareOutdir(outdir, plans, container) {
    def listing = outdir.resolve('pipeline_info/outputs.txt')
    def inputs = plans.collectMany { plan -> plan.given.values().flatten() }.findAll { value -> value instanceof Path }
    def inUse = inputs.collect { input -> location(input) }.toSet()
    // An earlier result that this run reads, such as a model, stays where it is.
    def (kept, stale) = present(outdir, listing.exists() ? listing.readLines() : []).split { name -> location(outdir.resolve(name)) in inUse }

    def outputs = outputPaths(plans)
    stopOn((present(outdir, outputs) - stale).collect { name -> "This run would overwrite ${outdir.resolve(name).toUriString()}. Move it, or choose another --outdir." })

    setAside(outdir, stale)
    listing.parent.mkdirs()
    listing.text = (outputs + kept).join('\n') + '\n'
    outdir.resolve('pipeline_info/parameters.json').text = asJson(
        plans.collect { plan -> recorded(plan) }
    )
    outdir.resolve('pipeline_info/versions.json').text = asJson(versions(container, plans))
}

// One name for a file, however it is reached. Only local files have links to follow.
def location(path) {
    return (path.scheme == 'file' ? path.toRealPath() : path).toUriString()
}

// Everything that conf/publish.config may copy for these cohorts. A path may end in a pattern.
def outputPaths(plans) {
    def steps = plans.collectMany { plan -> plannedSteps(plan) }
    if (plans.count { plan -> plan.evaluated } > 1) {
        steps << [module: 'compare', folder: 'comparison']
    }
    def outputs = steps.collect { step -> step.module }.unique().collectEntries { module -> [module, outputsOf(module)] }
    def results = steps.collectMany { step -> outputs[step.module].collect { name -> "${step.folder}/${name}".toString() } }
    return ['pipeline_info/{parameters.json,versions.json,timeline.html}'] + results
}

// The names in a module's meta.yml, where each result is described as [meta, file].
def outputsOf(module) {
    def described = new org.yaml.snakeyaml.Yaml().load(moduleDir.resolve("../../modules/${module}/meta.yml").text)
    return described.output.findAll { name, _shape -> name != 'versions' }.collect { _name, shape -> shape[0][1].keySet()[0] }
}

// The files that match these paths, relative to outdir, whose own name is never read as a pattern.
def present(outdir, paths) {
    def names = paths.collectMany { path ->
        def folder = path.take(path.lastIndexOf('/'))
        def pattern = java.nio.file.FileSystems.getDefault().getPathMatcher('glob:' + path.drop(folder.size() + 1))
        def siblings = outdir.resolve(folder).exists() ? outdir.resolve(folder).list().toList() : []
        siblings.findAll { name -> pattern.matches(java.nio.file.Path.of(name)) }.collect { name -> "${folder}/${name}".toString() }
    }
    return names.unique()
}

def setAside(outdir, names) {
    def archive = outdir.resolve("earlier_runs/before_${workflow.start.format('yyyy-MM-dd_HH-mm-ss')}_${workflow.runName}")
    names.each { name ->
        archive.resolve(name).parent.mkdirs()
        outdir.resolve(name).moveTo(archive.resolve(name))
        removeIfEmpty(outdir.resolve(name).parent, outdir)
    }
    if (names) {
        log.info("Moved the earlier results to ${archive.toUriString()}")
    }
}

def removeIfEmpty(folder, outdir) {
    if (folder != outdir && folder.exists() && !folder.list()) {
        folder.delete()
        removeIfEmpty(folder.parent, outdir)
    }
}

def versions(container, plans) {
    return [
        oncometric: workflow.manifest.version,
        commit: workflow.commitId,
        nextflow: workflow.nextflow.version.toString(),
        profile: workflow.profile,
        // Cloud executors use the image without naming an engine.
        container: workflow.containerEngine || workflow.workDir.scheme != 'file' ? container : null,
        command: plans.any { plan -> plan.pseudonymize } ? null : workflow.commandLine,
        started: workflow.start.toString(),
    ]
}

// The names of files of one sample each are ids.
def recorded(plan) {
    def sampleFiles = plan.pseudonymize ? plan.parameters.subMap('expression', 'adapt').findAll { _name, paths -> paths } : [:]
    def parameters = plan.parameters + sampleFiles.collectEntries { name, paths -> [name, "${paths.size()} file(s), not named".toString()] }
    return parameters.collectEntries { name, value -> [name, asText(value)] }
}

def asText(value) {
    return value instanceof List ? value.collect { item -> asText(item) } : value instanceof Path ? value.toUriString() : value
}

def asJson(value) {
    return groovy.json.JsonOutput.prettyPrint(groovy.json.JsonOutput.toJson(value)) + '\n'
}
