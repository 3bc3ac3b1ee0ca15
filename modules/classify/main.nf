process ONCOMETRIC_CLASSIFY {
    tag { [meta.id, meta.method, meta.repeat].findAll().join(' ') }
    label 'oncometric'
    container 'localhost/oncometric:0.2.0'
    conda "${moduleDir}/../../environment.yml"
    ext outdir: '.', data: { [model, expression] }

    input:
    tuple val(meta), path(model, stageAs: 'model/*'), path(expression, stageAs: 'input*/*')

    output:
    tuple val(meta), path("${task.ext.outdir}/predictions.tsv"), emit: predictions
    tuple val(meta), path("${task.ext.outdir}/neighbours.tsv"), emit: neighbours
    tuple val(meta), path("${task.ext.outdir}/explanations.tsv"), emit: explanations
    tuple val(meta), path("${task.ext.outdir}/predictions.h5ad"), emit: h5ad
    tuple val(meta), path("${task.ext.outdir}/validation.tsv"), emit: validation, optional: true
    tuple val(meta), path("${task.ext.outdir}/validation_classes.tsv"), emit: validation_classes, optional: true
    tuple val(meta), path("${task.ext.outdir}/validation_confusion.tsv"), emit: validation_confusion, optional: true
    tuple val(meta), path("${task.ext.outdir}/validation_calibration.tsv"), emit: validation_calibration, optional: true
    tuple val(meta), path("${task.ext.outdir}/validation_disagreements.tsv"), emit: validation_disagreements, optional: true
    tuple val(meta), path("${task.ext.outdir}/validation_unknown_labels.tsv"), emit: validation_unknown_labels, optional: true
    tuple val(meta), path("${task.ext.outdir}/model_used.h5ad"), emit: model, optional: true
    path 'versions.yml', emit: versions

    script:
    // Staging drops the folder that names the sample in S7/quant.sf. A link to '.' puts it back.
    def paths = [expression].flatten().withIndex().collect { staged, index ->
        def source = staged.toRealPath()
        def downloaded = source.toString().contains("/stage-${workflow.sessionId}/")
        def folder = meta.folders?.get(index) ?: (downloaded ? meta.id : source.parent.name)
        staged.toString().replace('/', "/${folder}/")
    }
    """
    cat > options.json <<'JSON'
    ${groovy.json.JsonOutput.toJson(meta.options ?: [:])}
    JSON
    files=(${paths.collect { path -> "'" + path.replace("'", "'\\''") + "'" }.join(' ')})
    for file in "\${files[@]}"; do [ -e "\$file" ] || ln -s . "\${file%/*}"; done
    oncometric classify \\
        ${model} \\
        "\${files[@]}" \\
        --outdir ${task.ext.outdir} \\
        ${meta.save_model ? "--save-model ${task.ext.outdir}/model_used.h5ad" : ''} \\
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
    touch predictions.tsv neighbours.tsv explanations.tsv predictions.h5ad validation.tsv validation_classes.tsv
    touch validation_confusion.tsv validation_calibration.tsv validation_disagreements.tsv
    touch validation_unknown_labels.tsv model_used.h5ad
    """
}
