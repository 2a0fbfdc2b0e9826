import { useEffect, useState } from 'react'

/** Whether `waiting` has held for `ms`. */
export function useElapsed(waiting: boolean, ms: number) {
  const [elapsed, setElapsed] = useState(false)
  useEffect(() => {
    if (!waiting) return
    const timer = setTimeout(setElapsed, ms, true)
    return () => clearTimeout(timer)
  }, [waiting, ms])
  return elapsed
}
