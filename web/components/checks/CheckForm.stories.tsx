import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { leftOff } from '../../../test/web/phase-fixtures.ts'
import { CheckForm } from './CheckForm.tsx'

const meta = {
  component: CheckForm,
  args: { command: 'npm test', replaces: true, disabled: false, onChange: fn(), onRun: fn(), onCancel: fn() },
} satisfies Meta<typeof CheckForm>

export default meta
type Story = StoryObj<typeof meta>

export const Correcting: Story = {}
export const Empty: Story = { args: { command: '', replaces: false } }
export const WithLeftOff: Story = { args: { command: './gradlew test', leftOff } }
