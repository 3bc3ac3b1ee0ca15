process ONCOMETRIC_ADAPT {
    tag { [meta.id, meta.method, meta.repeat].findAll().join(' ') }
    label 'oncometric'
    container 'localhost/oncometric:0.2.0'
    conda "${moduleDir}/../../environment.yml"
    ext outdir: '.', data: { [model, expression] }

    input:
    tuple val(meta), path(model, stageAs: 'model/*'), path(expression, stageAs: 'input/*'), path(samples, stageAs: 'samples*/*')

    output:
    tuple val(meta), path("${task.ext.outdir}/adapted_model.h5ad"), emit: model
    path 'versions.yml', emit: versions

    script:
    """
    cat > options.json <<'JSON'
    ${groovy.json.JsonOutput.toJson(meta.options ?: [:])}
    JSON
    oncometric adapt \\
        ${model} \\
        ${expression} \\
        ${[samples].flatten().collect { sheet -> "--samples ${sheet}" }.join(' ')} \\
        --output ${task.ext.outdir}/adapted_model.h5ad \\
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
    touch adapted_model.h5ad
    """
}
