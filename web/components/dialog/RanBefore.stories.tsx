import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { RanBefore } from './RanBefore.tsx'

export default { component: RanBefore, args: { sourceId: 'source', onOpenSession: fn() } } satisfies Meta<
  typeof RanBefore
>

export const Here: StoryObj<typeof RanBefore> = { args: { sessionId: 'source' } }
export const Elsewhere: StoryObj<typeof RanBefore> = { args: { sessionId: 'target' } }
export const Unfinished: StoryObj<typeof RanBefore> = { args: { isUnfinished: true } }
