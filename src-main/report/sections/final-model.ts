import type { Description, TargetDescription } from '../../../src-shared/api/description.ts'
import { effectPlot, effectPlotHeight } from '../../../src-shared/charts/effects.ts'
import { countOf } from '../../../src-shared/format.ts'
import { coefficientNotes, coefficientsTable } from '../../../src-shared/present/coefficients.ts'
import {
  describePlots,
  directionsHint,
  directionsTable,
  strongestFirst,
} from '../../../src-shared/present/description.ts'
import { describeFinalModel } from '../../../src-shared/present/final-model.ts'
import { describeSimplerCosts, simplerTable, simplerTitle } from '../../../src-shared/present/simpler.ts'
import { range } from '../../compute/statistics.ts'
import { aside, charts, heading, section, text, textTable, type Chart, type Part } from '../blocks.ts'
import type { ReportContents } from '../contents.ts'

const plotsPerRow = 3
const mostPlots = 120

const blank: Chart = { option: () => ({}), height: 1 }

function plots({ effects }: TargetDescription): Part {
  const drawn = strongestFirst(effects)
    .slice(0, mostPlots)
    .map((effect): Chart => ({
      option: (palette) => effectPlot(palette, effect),
      height: effectPlotHeight(effect),
    }))
  return [
    range(Math.ceil(drawn.length / plotsPerRow)).map((row) =>
      charts(...range(plotsPerRow).map((place) => drawn[row * plotsPerRow + place] ?? blank)),
    ),
    effects.length > mostPlots &&
      aside(`The ${countOf(effects.length - mostPlots, 'weakest column')} are not drawn.`),
  ]
}

function aboutTarget(target: TargetDescription, description: Description): Part {
  const on = description.targets.length > 1 ? `: ${target.name}` : ''
  return [
    heading(`Which way each column acts${on}`),
    textTable(directionsTable(target), [3, 12, 1.6], [0, 1]),
    aside(directionsHint),
    target.terms.length > 0 && [
      heading(`Coefficients${on}`),
      textTable(coefficientsTable(target), [5, 5.4, 4, 2]),
      coefficientNotes(target, description).map(aside),
    ],
    heading(`Effects${on}`),
    plots(target),
    aside(describePlots(target, description)),
  ]
}

export const finalModelSection = ({ finalModel, description }: ReportContents): Part =>
  finalModel && [
    section('The final model'),
    text(describeFinalModel(finalModel).join(' ')),
    description?.targets.map((target) => aboutTarget(target, description)),
    description?.simpler && [
      heading(simplerTitle),
      textTable(simplerTable(description.simpler), [1, 1, 1]),
      aside(describeSimplerCosts(description.simpler)),
    ],
  ]
