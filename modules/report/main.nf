process ONCOMETRIC_REPORT {
    tag { [meta.id, meta.method, meta.repeat].findAll().join(' ') }
    label 'oncometric'
    container 'localhost/oncometric:0.2.0'
    conda "${moduleDir}/../../environment.yml"
    ext outdir: '.', data: { [results] }

    input:
    tuple val(meta), path(results, stageAs: 'input*/*')

    output:
    tuple val(meta), path("${task.ext.outdir}/report.html"), emit: html
    tuple val(meta), path("${task.ext.outdir}/report.xlsx"), emit: workbook
    tuple val(meta), path("${java.nio.file.Path.of(task.ext.outdir, 'report_cards').normalize()}/*.html"), emit: cards, optional: true
    tuple val(meta), path("${java.nio.file.Path.of(task.ext.outdir, 'report_multiqc').normalize()}/*_mqc.json"), emit: multiqc, optional: true
    path 'versions.yml', emit: versions

    script:
    """
    cat > options.json <<'JSON'
    ${groovy.json.JsonOutput.toJson(meta.options ?: [:])}
    JSON
    oncometric report \\
        ${results} \\
        --output ${task.ext.outdir}/report.html \\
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
    mkdir report_cards report_multiqc
    touch report.html report.xlsx report_cards/stub.html report_multiqc/stub_mqc.json
    """
}
