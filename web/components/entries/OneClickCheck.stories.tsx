import type { Meta, StoryObj } from '@storybook/react-vite'
import { leftOff } from '../../../test/web/phase-fixtures.ts'
import { OneClickCheck } from './OneClickCheck.tsx'

const meta = {
  component: OneClickCheck,
  args: { button: 'Execute on V4-Pro', commands: ['npm run lint', 'npm test'], leftOff: [] },
} satisfies Meta<typeof OneClickCheck>

export default meta
type Story = StoryObj<typeof meta>

export const Checked: Story = {}
export const OnlyLeftOff: Story = { args: { commands: [], leftOff: leftOff.slice(1) } }
