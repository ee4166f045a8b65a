/** The two marked stops on a path. */
export const stopCatalog = {
  best: { label: 'Best', description: 'Gives up no more than a small share of the gain over guessing.' },
  lean: {
    label: 'Lean',
    description: 'The smallest set that cannot be told from the best. It may cost more.',
  },
}
