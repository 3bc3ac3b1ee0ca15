process ONCOMETRIC_IMPORT {
    tag { [meta.id, meta.method, meta.repeat].findAll().join(' ') }
    label 'oncometric'
    container 'localhost/oncometric:0.2.0'
    conda "${moduleDir}/../../environment.yml"
    ext outdir: '.', keydir: '.', data: { [model, expression] }

    input:
    tuple val(meta), path(expression, stageAs: 'input*/*'), path(samples, stageAs: 'samples*/*'), path(gene_map, stageAs: 'gene_map/*'), path(model, stageAs: 'model/*')

    output:
    tuple val(meta), path("${task.ext.outdir}/cohort.h5ad"), emit: cohort
    tuple val(meta), path("${task.ext.keydir}/pseudonyms.tsv"), emit: key, optional: true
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
    oncometric import \\
        "\${files[@]}" \\
        ${[samples].flatten().collect { sheet -> "--samples ${sheet}" }.join(' ')} \\
        ${gene_map ? "--gene-map ${gene_map}" : ''} \\
        ${model ? "--model ${model}" : ''} \\
        --output ${task.ext.outdir}/cohort.h5ad \\
        --key ${task.ext.keydir}/pseudonyms.tsv \\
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
    touch cohort.h5ad
    """
}
