process ONCOMETRIC_SEVERITY {
    tag { [meta.id, meta.method, meta.repeat].findAll().join(' ') }
    label 'oncometric'
    container 'localhost/oncometric:0.2.0'
    conda "${moduleDir}/../../environment.yml"
    ext outdir: '.', data: { [model, expression] }

    input:
    tuple val(meta), path(expression, stageAs: 'input/*'), path(samples, stageAs: 'samples*/*'), path(model, stageAs: 'model/*')

    output:
    tuple val(meta), path("${task.ext.outdir}/severity_groups.tsv"), emit: groups
    tuple val(meta), path("${task.ext.outdir}/severity_samples.tsv"), emit: samples
    tuple val(meta), path("${task.ext.outdir}/severity_tests.tsv"), emit: tests
    tuple val(meta), path("${task.ext.outdir}/severity.h5ad"), emit: h5ad
    tuple val(meta), path("${task.ext.outdir}/severity_model.h5ad"), emit: model, optional: true
    path 'versions.yml', emit: versions

    script:
    """
    cat > options.json <<'JSON'
    ${groovy.json.JsonOutput.toJson(meta.options ?: [:])}
    JSON
    oncometric severity \\
        ${expression} \\
        ${[samples].flatten().collect { sheet -> "--samples ${sheet}" }.join(' ')} \\
        ${model ? "--model ${model}" : ''} \\
        --outdir ${task.ext.outdir} \\
        --options options.json \\
        --threads ${task.cpus} \\
        --require-version 0.2.0 \\
        ${task.ext.args ?: ''}
    echo '"${task.process}": {oncometric: 0.2.0}' > versions.yml
    """

    stub:
    """
    echo '"${task.process}": {oncometric: 0.2.0}' > versions.yml
    mkdir -p ${task.ext.outdir} && cd ${task.ext.outdir}
    touch severity_groups.tsv severity_samples.tsv severity_tests.tsv severity.h5ad severity_model.h5ad
    """
}
