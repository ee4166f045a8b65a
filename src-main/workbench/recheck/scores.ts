import type { Recheck } from '../../../src-shared/api/recheck.ts'
import { countOf } from '../../../src-shared/format.ts'
import type { Message } from '../../../src-shared/message.ts'
import { testWords } from '../../../src-shared/present/final-test.ts'
import { fewestScoredRows } from '../../../src-shared/present/recheck-summary.ts'
import { describeWarning } from '../../../src-shared/present/selection-conclusion.ts'
import type { LaterLosses } from '../../../src-shared/selection-facts.ts'
import type { Truth } from '../../evaluation/comparison.ts'
import { score } from '../../evaluation/scores.ts'
import type { FinalModel } from '../../final-model/final-model.ts'
import { biasOf, errorOverTime } from '../../final-model/later-errors.ts'
import { compareLater, laterLosses } from '../../final-model/later-scores.ts'
import type { Model } from '../../models/model.ts'
import { warnOfMetric } from '../../selection/warnings.ts'
import { cellValue, columnNamed, takeTableRows, valueText } from '../../table/columns.ts'
import { columnsBehind, columnsOfTarget } from '../../table/dataset.ts'
import { makeTarget } from '../../table/features.ts'
import { groupCodes, timesOf, usableRows, weightsOf } from '../../table/study-rows.ts'
import { quoted, quotedList } from '../../table/wording.ts'
import { guessesFor, guessFrom, mapRows } from '../../targets/kinds.ts'
import type { Context } from '../context.ts'
import { fitWithAllColumns } from '../final-model/open.ts'
import type { Study } from '../study.ts'
import type { LaterRows } from './later-rows.ts'

/** Null where no row has a value of the target. */
function truthOf(
  { all }: Study,
  later: LaterRows,
  notes: Message[],
): (Truth & { tableRows: Int32Array }) | null {
  const { table, setup } = later
  const [name] = columnsOfTarget(all.target)
  const column = later.has(name) ? columnNamed(table, name) : null
  if (!column || later.rows.every((row) => Number.isNaN(cellValue(column, row)))) return null
  const labelled = usableRows(table, later.rows, { ...setup, sampleRows: null }, notes)
  const isKnown = labelled.map(() => 1)
  mapRows(makeTarget(table, all.target, labelled), (values) => {
    values.forEach((value, at) => (isKnown[at] &= Number(!Number.isNaN(value))))
    return values
  })
  const rows = labelled.filter((_, at) => isKnown[at])
  if (rows.length < labelled.length)
    notes.push(
      `Not scored: ${countOf(labelled.length - rows.length, 'row')} with a class of ${quoted(setup.event ?? all.target.name)} that the first file lacks.`,
    )
  const { weight, group } = setup
  return {
    rows: rows.length,
    tableRows: rows,
    target: makeTarget(table, all.target, rows),
    weights: weight === null ? null : weightsOf(columnNamed(table, weight), rows),
    groups: group === null ? null : groupCodes(columnNamed(table, group), rows, notes),
    times: timesOf(table, rows, setup),
  }
}

/** The frozen models on the later rows, beside the kept columns in their first test. */
export async function scoreLater(
  context: Context,
  model: FinalModel,
  later: LaterRows,
  notes: Message[],
): Promise<
  Pick<Recheck, 'scores' | 'scoredRows' | 'bias' | 'overTime'> & {
    losses?: LaterLosses
    labelledRows: number | null
  }
> {
  const { project, run } = context
  const { fit, data, tested } = model
  const study = project.study()
  const { setup } = study
  const truth = truthOf(study, later, notes)
  const labelledRows = truth?.rows ?? (later.has(columnsOfTarget(data.target)[0]) ? 0 : null)
  if (!truth || truth.rows < fewestScoredRows)
    return { scores: [], scoredRows: 0, bias: [], overTime: null, labelledRows }
  if (setup.weight !== later.setup.weight)
    notes.push(`The file has no ${quoted(setup.weight ?? '')}, so its rows count equally.`)
  const absent = truth.target.classes?.filter((_, code) => !truth.target.values.includes(code)) ?? []
  if (absent.length > 0)
    notes.push(
      `No scored row is of ${absent.length === 1 ? 'the class' : 'the classes'} ${quotedList(absent)}, so the scores cover only the other classes and do not compare with those of ${testWords[tested.test].name}.`,
    )
  const lacking = columnsBehind(data).filter((name) => !later.has(name))
  if (lacking.length > 0)
    notes.push(`The file lacks ${quotedList(lacking)}, so the model with all columns is not scored.`)

  const batch = takeTableRows(later.table, truth.tableRows)
  const predict = async (rival: Model) => (await rival.predict(batch, run.signal)).values
  const kept = await predict(fit)
  const full = lacking.length > 0 ? null : await fitWithAllColumns(context, model)
  const all = full && (await predict(full).finally(full.close))
  const baseline = guessesFor(truth.rows, guessFrom(data))
  const scores = compareLater({ truth, baseline, all, kept }, tested, setup)
  const first = scores.at(0)
  notes.push(...warnOfMetric(first, setup).map((one) => describeWarning(one, truth.target.task, tested.test)))
  const losses = first && laterLosses(first, score(first.metric, truth, baseline, setup) as number, setup)
  const { time } = later.setup
  const overTime =
    time === null
      ? null
      : errorOverTime(truth, kept, setup, (value) => valueText(columnNamed(later.table, time), value))
  return {
    scores,
    scoredRows: truth.rows,
    bias: biasOf(truth, kept, setup.level),
    overTime,
    losses,
    labelledRows,
  }
}
