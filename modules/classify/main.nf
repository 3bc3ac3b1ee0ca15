process ONCOMETRIC_CLASSIFY {
    tag { [meta.id, meta.method, meta.repeat].findAll().join(' ') }
    label 'oncometric'
    container 'localhost/oncometric:0.1.0'
    conda "${moduleDir}/../../environment.yml"
    ext outdir: '.', data: { [model, expression] }

    input:
    tuple val(meta), path(model, stageAs: 'model/*'), path(expression, stageAs: 'input*/*')

    output:
    tuple val(meta), path("${task.ext.outdir}/predictions.tsv"), emit: predictions
    tuple val(meta), path("${task.ext.outdir}/neighbours.tsv"), emit: neighbours
    tuple val(meta), path("${task.ext.outdir}/explanations.tsv"), emit: explanations
    tuple val(meta), path("${task.ext.outdir}/predictions.h5ad"), emit: h5ad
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
        --options options.json \\
        --threads ${task.cpus} \\
        --require-version 0.1.0 \\
        ${task.ext.args ?: ''}
    echo '"${task.process}": {oncometric: 0.1.0}' > versions.yml
    """

    stub:
    """
    echo '"${task.process}": {oncometric: 0.1.0}' > versions.yml
    mkdir -p ${task.ext.outdir} && cd ${task.ext.outdir}
    touch predictions.tsv neighbours.tsv explanations.tsv predictions.h5ad
    """
}
