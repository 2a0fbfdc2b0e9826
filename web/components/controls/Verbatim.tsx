import type { HTMLAttributes } from 'react'
import shared from './shared.module.css'

/** Up to 2,000 characters, ending with a line where there is one, else with a space. */
const BLOCK = /[^]{1,2000}$|[^]{0,1999}\n|[^]{0,1999}\s|[^]{1,2000}/gu

/**
 * Someone's words, as they typed them. A browser's time to lay out one block grows with its square, so there are many.
 */
export function Verbatim({ text, className = '', ...props }: HTMLAttributes<HTMLDivElement> & { text: string }) {
  return (
    <div {...props} className={`${shared.verbatim} ${className}`}>
      {text.match(BLOCK)?.map((block, index) => (
        <div key={index}>{block}</div>
      ))}
    </div>
  )
}
