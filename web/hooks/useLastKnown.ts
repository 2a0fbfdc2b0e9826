import { useState } from 'react'

/** The value, or while there is none, the last that there was. */
export function useLastKnown<T>(value: T | undefined) {
  const [known, setKnown] = useState(value)
  if (value !== undefined && value !== known) setKnown(value)
  return value ?? known
}
