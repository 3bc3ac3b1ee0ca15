process ONCOMETRIC_COMPARE {
    tag { [meta.id, meta.method, meta.repeat].findAll().join(' ') }
    label 'oncometric'
    container 'localhost/oncometric:0.2.0'
    conda "${moduleDir}/../../environment.yml"
    ext outdir: '.', data: { [results] }

    input:
    tuple val(meta), path(results, stageAs: 'input*/*')

    output:
    tuple val(meta), path("${task.ext.outdir}/comparison.tsv"), emit: comparison, optional: true
    tuple val(meta), path("${task.ext.outdir}/cohorts.tsv"), emit: cohorts, optional: true
    tuple val(meta), path("${task.ext.outdir}/changes.tsv"), emit: changes, optional: true
    tuple val(meta), path("${task.ext.outdir}/paired.tsv"), emit: paired, optional: true
    path 'versions.yml', emit: versions

    script:
    """
    oncometric compare \\
        ${results} \\
        --outdir ${task.ext.outdir} \\
        --threads ${task.cpus} \\
        --require-version 0.2.0 \\
        ${task.ext.args ?: ''}
    echo '"${task.process}": {oncometric: 0.2.0}' > versions.yml
    """

    stub:
    """
    echo '"${task.process}": {oncometric: 0.2.0}' > versions.yml
    mkdir -p ${task.ext.outdir} && cd ${task.ext.outdir}
    touch comparison.tsv cohorts.tsv changes.tsv paired.tsv
    """
}
