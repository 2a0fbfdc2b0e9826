import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { leftOff } from '../../../test/web/phase-fixtures.ts'
import { CheckField } from './CheckField.tsx'

const meta = {
  component: CheckField,
  args: { name: 'Check for Phase 1', value: 'npm test', onChange: fn() },
} satisfies Meta<typeof CheckField>

export default meta
type Story = StoryObj<typeof meta>

export const Filled: Story = {}
export const Empty: Story = { args: { value: '' } }
export const SeveralLines: Story = { args: { value: 'npm run lint\nnpm test' } }
export const SeparateCommands: Story = { args: { value: 'cd web\nnpm test\n---\npytest' } }
export const PartlyLeftOff: Story = { args: { value: './gradlew test', leftOff } }
export const AllLeftOff: Story = { args: { value: '', leftOff } }
