process ONCOMETRIC_TRAIN {
    tag { [meta.id, meta.method, meta.repeat].findAll().join(' ') }
    label 'oncometric'
    container 'localhost/oncometric:0.2.0'
    conda "${moduleDir}/../../environment.yml"
    ext outdir: '.', data: { [expression] }

    input:
    tuple val(meta), path(expression, stageAs: 'input/*'), path(samples, stageAs: 'samples*/*')

    output:
    tuple val(meta), path("${task.ext.outdir}/model.h5ad"), emit: model
    tuple val(meta), path("${task.ext.outdir}/genes.tsv"), emit: genes
    path 'versions.yml', emit: versions

    script:
    """
    cat > options.json <<'JSON'
    ${groovy.json.JsonOutput.toJson(meta.options ?: [:])}
    JSON
    oncometric train \\
        ${expression} \\
        ${[samples].flatten().withIndex().collect { table, index -> "--${meta.tables?.get(index) ?: 'samples'} ${table}" }.join(' ')} \\
        --output ${task.ext.outdir}/model.h5ad \\
        --gene-table ${task.ext.outdir}/genes.tsv \\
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
    touch model.h5ad genes.tsv
    """
}
