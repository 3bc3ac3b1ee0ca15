process ONCOMETRIC_EXPORT {
    tag { [meta.id, meta.method, meta.repeat].findAll().join(' ') }
    label 'oncometric'
    container 'localhost/oncometric:0.2.0'
    conda "${moduleDir}/../../environment.yml"
    ext outdir: '.', data: { [model] }

    input:
    tuple val(meta), path(model, stageAs: 'model/*')

    output:
    tuple val(meta), path("${task.ext.outdir}/exported_model.h5ad"), emit: model
    path 'versions.yml', emit: versions

    script:
    """
    oncometric export \\
        ${model} \\
        --output ${task.ext.outdir}/exported_model.h5ad \\
        --threads ${task.cpus} \\
        --require-version 0.2.0 \\
        ${task.ext.args ?: ''}
    echo '"${task.process}": {oncometric: 0.2.0}' > versions.yml
    """

    stub:
    """
    echo '"${task.process}": {oncometric: 0.2.0}' > versions.yml
    mkdir -p ${task.ext.outdir} && cd ${task.ext.outdir}
    touch exported_model.h5ad
    """
}
