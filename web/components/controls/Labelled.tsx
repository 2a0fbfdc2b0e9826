import { useId, type ReactNode } from 'react'
import shared from './shared.module.css'

interface Props {
  label: string
  /** A line under the label. */
  detail?: string
  /** Draws the control, which takes this id. */
  children(id: string): ReactNode
}

/** A label and its control on one line. */
export function Labelled({ label, detail, children }: Props) {
  const id = useId()
  return (
    <div className={shared.row}>
      <div className={shared.grow}>
        <label htmlFor={id}>{label}</label>
        {detail && <p className={shared.caption}>{detail}</p>}
      </div>
      {children(id)}
    </div>
  )
}
