const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

/** In the analyst's own time zone and habits. */
export const formatMoment = (iso: string): string => dateAndTime.format(new Date(iso))
