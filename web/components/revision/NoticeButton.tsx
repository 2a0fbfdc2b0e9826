import type { ComponentProps } from 'react'
import { Button } from '../../dsh/primitives.tsx'

export const NoticeButton = (props: ComponentProps<typeof Button>) => <Button size="sm" variant="outline" {...props} />
