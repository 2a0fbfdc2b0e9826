import { memo } from 'react'
import { Markdown } from '../../dsh/primitives.tsx'
import { ExportButtons } from '../dialog/ExportButtons.tsx'
import { Part } from './Part.tsx'
import css from './runs.module.css'

/** A plan can be long, and the run around it changes often. */
export const PlanText = memo(({ heading, title, plan }: { heading: string; title: string; plan: string }) => (
  <Part title={heading} actions={<ExportButtons subject="plan" title={title} text={plan} />}>
    <div className={css.plan}>
      <Markdown text={plan} />
    </div>
  </Part>
))
