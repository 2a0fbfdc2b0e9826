import type { ComingStart } from '../../host/contract.ts'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import shared from '../components/controls/shared.module.css'
import { CheckoutLine } from '../components/phases/CheckoutLine.tsx'
import { problemOf } from '../failure.ts'
import { useCheckout } from '../hooks/queries.ts'

interface Props {
  start: ComingStart
  heading: string
  /** Names the directory. */
  caption: string | undefined
}

/** Heads a preview with where the work will be done. */
export function Workplace({ start, heading, caption }: Props) {
  const { data, error } = useCheckout(start)
  return (
    <div>
      <h3 className={shared.heading}>{heading}</h3>
      <p className={shared.caption}>{caption}</p>
      {error && caption ? (
        <ProblemNotice problem={problemOf(error)} tone="warning" />
      ) : (
        <CheckoutLine checkout={data} />
      )}
    </div>
  )
}
