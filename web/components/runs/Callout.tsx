import type { ReactNode } from 'react'
import type { Mark } from '../../plan/status.ts'
import shared from '../controls/shared.module.css'
import css from './runs.module.css'
import { StateMark } from './StateMark.tsx'

interface Props {
  heading: ReactNode
  /** It gives the callout its colour. */
  mark?: Mark
  /** These sentences follow the heading. */
  remarks?: ReactNode[]
  /** These buttons stand beside the words. One of them at most is the main one. */
  actions?: ReactNode
  /** This goes below the words, at full width. */
  children?: ReactNode
}

/** The one notice at the top of a run: how it stands, and what to do about it. */
export function Callout({ heading, mark, remarks = [], actions, children }: Props) {
  return (
    <div className={css.callout} data-callout={mark ?? 'idle'}>
      <div role="status" className={css.says}>
        {mark && <StateMark mark={mark} />}
        <div>
          <p className={shared.heading}>{heading}</p>
          {remarks.filter(Boolean).map((remark, index) => (
            <p key={index} className={shared.caption}>
              {remark}
            </p>
          ))}
        </div>
      </div>
      {actions && <div className={`${shared.row} ${css.actions}`}>{actions}</div>}
      {children && <div className={`${shared.stack} ${css.below}`}>{children}</div>}
    </div>
  )
}
