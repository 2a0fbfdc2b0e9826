import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { ProblemToast } from './ProblemToast.tsx'

export default { component: ProblemToast } satisfies Meta<typeof ProblemToast>

export const Archived: StoryObj<typeof ProblemToast> = { args: { problem: { code: 'session-archived' }, onDone: fn() } }
