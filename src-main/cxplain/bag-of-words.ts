import { badSetup } from '../../src-shared/errors.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import type { Run } from '../compute/run.ts'
import { sharedFloat64 } from '../compute/shared-arrays.ts'
import { range } from '../compute/statistics.ts'
import type { Learner } from '../learners/learner.ts'
import type { Model } from '../models/model.ts'
import type { Dataset } from '../table/dataset.ts'
import type { Column, NumberColumn } from '../table/table.ts'
import { columnsNamed } from './cells.ts'
import { commonTerms, termsOf, textAt } from './words.ts'

const mostTerms = 300

function countTerms(terms: string[], texts: string[]): NumberColumn[] {
  const columns = new Map(
    terms.map((name): [string, NumberColumn] => [
      name,
      { kind: 'number', name, values: sharedFloat64(texts.length) },
    ]),
  )
  texts.forEach((text, row) => {
    for (const term of termsOf(text)) {
      const column = columns.get(term)
      if (column) column.values[row]++
    }
  })
  return [...columns.values()]
}

/** A built-in learner as a model of a text: it is fitted to the counts of the commonest words. */
export async function fitBagOfWords(
  learner: Learner,
  column: Column,
  data: Dataset,
  seed: number,
  run: Run,
): Promise<Model> {
  const texts = Array.from(data.tableRows, (row) => textAt(column, row))
  const terms = commonTerms(texts, mostTerms)
  if (terms.length === 0) {
    throw badSetup(
      `No word of "${column.name}" occurs in two rows, so there is nothing to learn from: choose a column of sentences.`,
    )
  }
  const features = countTerms(terms, texts).map(({ name, values }) => ({
    name,
    column: name,
    levels: null,
    datePart: null,
    values,
  }))
  const variables = terms.map((name, feature) => ({ name, features: [feature] }))
  const fitted = await learner.fit({ ...data, features, variables }, range(terms.length), seed, run)
  return {
    fingerprint: fingerprint('bag of words', column.name, fitted.fingerprint),
    inputs: [column.name],
    classes: fitted.classes,
    outputs: fitted.outputs,
    predict(batch, signal) {
      const [given] = columnsNamed(batch, [column.name])
      const columns = countTerms(
        terms,
        range(batch.rows).map((row) => textAt(given, row)),
      )
      return fitted.predict({ rows: batch.rows, columns }, signal)
    },
    close: () => fitted.close(),
  }
}
