#!/usr/bin/env nextflow

include { readPlans                          } from './workflows/launch/cohorts'
include { helpText ; versionText             } from './workflows/launch/help'
include { prepareOutdir                      } from './workflows/launch/outdir'
include { checkContainer ; checkedParameters } from './workflows/launch/parameters'
include { ONCOMETRIC                         } from './workflows/oncometric'

workflow {
    // Nextflow leaves the word 'true' behind after -stub.
    def parameters = checkedParameters(params, args - 'true')
    if (parameters.help || parameters.version) {
        log.info(parameters.help ? helpText() : versionText())
    }
    else {
        def plans = readPlans(parameters)
        def outdir = file(params.outdir.toString(), glob: false)
        checkContainer(parameters.container)
        prepareOutdir(outdir, plans, parameters.container)

        ONCOMETRIC(channel.fromList(plans.collect { plan -> plan.given }))
        ONCOMETRIC.out.report.view { meta, report -> "Report: ${outdir.resolve(meta.id).resolve(report.name).toUriString()}" }
    }
}
