import { memo, type ReactNode } from 'react'
import { Markdown } from '../../dsh/primitives.tsx'
import { ExportButtons } from '../dialog/ExportButtons.tsx'
import { Part } from './Part.tsx'
import css from './runs.module.css'

interface Props {
  heading: string
  title: string
  plan: string
  /** What stands above the text. */
  children?: ReactNode
}

/** A plan can be long, and the run around it changes often. */
const Rendered = memo(({ plan }: { plan: string }) => <Markdown text={plan} />)

export function PlanText({ heading, title, plan, children }: Props) {
  return (
    <Part title={heading} actions={<ExportButtons subject="plan" title={title} text={plan} />}>
      {children}
      <div className={css.plan}>
        <Rendered plan={plan} />
      </div>
    </Part>
  )
}
