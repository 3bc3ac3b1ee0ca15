// The least that makes Nextflow load the classes of a real run.

process TOUCH {
    input:
    tuple val(name), path(source)

    output:
    path "${name}"

    script:
    "touch ${name}"
}

workflow {
    TOUCH(channel.of(['done', workflow.scriptFile])).map { result -> result.name }
}
