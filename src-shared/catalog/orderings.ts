/** What can decide which column goes next. `index` is the figure whose smallest value goes. */
export const orderingCatalog = {
  sobol: {
    name: 'Sobol',
    index: 'Sobol total index',
    label: 'Loss if removed (Sobol)',
    description: 'Removes what is missed least. Best for most tables.',
  },
  shapley: {
    name: 'Shapley',
    index: 'Shapley effect',
    label: 'Fair share (Shapley)',
    description: 'Removes what earns the least credit.',
  },
  cxplain: {
    name: 'CXPlain',
    index: 'CXPlain importance',
    label: 'Row explanations (CXPlain)',
    description: 'Removes what the model leans on least.',
  },
}
