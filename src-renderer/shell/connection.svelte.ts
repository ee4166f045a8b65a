export const connection = $state<{ lostBecause: string | null }>({ lostBecause: null })
