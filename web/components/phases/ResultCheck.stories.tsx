import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { leftOff } from '../../../test/web/phase-fixtures.ts'
import { ResultCheck } from './ResultCheck.tsx'

const meta = {
  component: ResultCheck,
  args: { checked: true, check: 'npm test', wide: true, onChange: fn() },
} satisfies Meta<typeof ResultCheck>

export default meta
type Story = StoryObj<typeof meta>

export const On: Story = {}
export const Off: Story = { args: { checked: false } }
export const Long: Story = { args: { check: 'npm run lint\n---\nnpm test\n---\ncd web && npm test', leftOff } }
export const OnlyLeftOff: Story = { args: { checked: false, check: '', leftOff } }
export const InAColumn: Story = { args: { ...Long.args, wide: undefined } }
