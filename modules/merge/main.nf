process ONCOMETRIC_MERGE {
    tag { [meta.id, meta.method, meta.repeat].findAll().join(' ') }
    label 'oncometric'
    container 'localhost/oncometric:0.2.0'
    conda "${moduleDir}/../../environment.yml"
    ext outdir: '.', data: { [results] }

    input:
    tuple val(meta), path(results, stageAs: 'input*/*')

    output:
    tuple val(meta), path("${task.ext.outdir}/metrics.tsv"), emit: metrics
    tuple val(meta), path("${task.ext.outdir}/classes.tsv"), emit: classes
    tuple val(meta), path("${task.ext.outdir}/confusion.tsv"), emit: confusion
    tuple val(meta), path("${task.ext.outdir}/neighbour_counts.tsv"), emit: neighbour_counts
    tuple val(meta), path("${task.ext.outdir}/always_wrong.tsv"), emit: always_wrong
    tuple val(meta), path("${task.ext.outdir}/held_out.tsv"), emit: held_out
    tuple val(meta), path("${task.ext.outdir}/batches.tsv"), emit: batches, optional: true
    tuple val(meta), path("${task.ext.outdir}/evaluation.h5ad"), emit: h5ad
    tuple val(meta), path("${task.ext.outdir}/panels.tsv"), emit: panels, optional: true
    tuple val(meta), path("${task.ext.outdir}/unseen.tsv"), emit: unseen, optional: true
    tuple val(meta), path("${task.ext.outdir}/studies.tsv"), emit: studies, optional: true
    path 'versions.yml', emit: versions

    script:
    """
    oncometric merge \\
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
    touch metrics.tsv classes.tsv confusion.tsv neighbour_counts.tsv always_wrong.tsv held_out.tsv batches.tsv
    touch evaluation.h5ad panels.tsv unseen.tsv studies.tsv
    """
}
