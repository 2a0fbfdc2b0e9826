import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { failed } from '../../../test/web/check-fixtures.ts'
import { LogButton } from './LogButton.tsx'

const log = failed.log!
const meta = { component: LogButton, args: { log, onDownload: fn() } } satisfies Meta<typeof LogButton>

export default meta
type Story = StoryObj<typeof meta>

export const Whole: Story = {}
export const Busy: Story = { args: { busy: true } }
export const Truncated: Story = { args: { log: { ...log, truncated: true } } }
export const Gone: Story = { args: { problem: { code: 'check-log-gone' } } }
export const TooLarge: Story = { args: { problem: { code: 'check-log-too-large', limit: 16, detail: log.path } } }
