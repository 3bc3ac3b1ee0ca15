// Turns the parameters and the --input sheet into plans, or stops the run with every fault found.

include { contradictions ; planCohort        } from '../oncometric/plan'
include { cohortSchema ; convertAll ; stopOn } from '../oncometric/schema'

// A plan per cohort. A cell of the sheet wins over the parameter of the same name.
def readPlans(parameters) {
    def schema = cohortSchema()
    def shared = parameters.subMap(schema.keySet())
    def sheet = parameters.input
    if (sheet == null) {
        def plan = planCohort(shared, schema)
        stopOn(faultsOf(plan))
        return [plan]
    }
    def problems = []
    def plans = sheetRows(sheet).collect { number, cells ->
        def (values, faults) = convertAll(cells, schema, sheet.parent)
        def plan = planCohort(shared + values, schema)
        problems += (faults ?: cells.id ? faultsOf(plan) : ['The id is empty.']).collect { fault -> "${sheet.name}, row ${number}: ${fault}" }
        plan
    }
    // Some file systems ignore letter case.
    def repeated = plans.countBy { plan -> plan.id.toLowerCase() }.findAll { _id, count -> count > 1 }
    stopOn(problems + repeated.collect { id, count -> "${sheet.name}: the id ${id} names ${count} rows." })
    return plans
}

def faultsOf(plan) {
    def reserved = plan.id.toLowerCase() in ['comparison', 'earlier_runs', 'pipeline_info', 'pseudonym_keys']
    return contradictions(plan) + (reserved ? ["The results have a folder ${plan.id} of their own. Choose another id."] : [])
}

// Maps the number of each row that is not blank to its cells by column.
def sheetRows(sheet) {
    def rows = sheet
        .splitCsv(sep: sheet.extension == 'tsv' ? '\t' : ',', quote: '"', charset: 'UTF-8')
        .collect { cells -> cells.collect { cell -> cell?.replace('\uFEFF', '')?.trim() } }
        .indexed(1)
        .findAll { _number, cells -> cells.any() }
    def header = (rows.remove(rows.keySet()[0]) ?: []).collect { name -> name?.replace('-', '_') }
    def problems = 'id' in header && rows ? [] : ["${sheet.name} needs a header with the column id, and a row per cohort."]
    problems += header.findAll { name -> name && header.count(name) > 1 }.collect { name -> "${sheet.name} has the column ${name} twice." }
    problems += rows
        .findAll { _number, cells -> cells.indexed().any { column, cell -> cell && !header[column] } }
        .collect { number, _cells -> "${sheet.name}, row ${number}: a cell has no column. Put quotes round a list such as \"kitml,mdm\"." }
    stopOn(problems)
    return rows.collectEntries { number, cells -> [number, [header, cells].transpose().findAll { name, _cell -> name }.collectEntries()] }
}
