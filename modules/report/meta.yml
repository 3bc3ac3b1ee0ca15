name: oncometric_report
description: Write one cohort's HTML report, cards, workbook and MultiQC files.
keywords: [gene expression, metric learning, report]
authors: [The oncometric authors]
tools:
  - oncometric:
      description: Cancer diagnosis from gene expression, by learned distances between patients.
      doi: 10.1145/2789212 # The paper that describes its method
      licence: [MIT]
input:
  - - meta:
        type: map
        description: Has `id`. Its optional `options` map holds options of `oncometric report`.
    - results:
        type: file
        description: Any of one cohort's .h5ad results.
output:
  html:
    - - meta: {type: map, description: As given.}
      - report.html:
          type: file
          description: The self-contained report.
  workbook:
    - - meta: {type: map, description: As given.}
      - report.xlsx:
          type: file
          description: Its tables, for a spreadsheet.
  cards:
    - - meta: {type: map, description: As given.}
      - report_cards/*.html:
          type: file
          description: A page per new sample.
  multiqc:
    - - meta: {type: map, description: As given.}
      - report_multiqc/*_mqc.json:
          type: file
          description: Custom content for MultiQC.
  versions:
    - versions.yml:
        type: file
        description: The version of oncometric.
