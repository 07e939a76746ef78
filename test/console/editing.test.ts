import { describe, expect, test } from 'vitest'
import { leavesOutBrowser } from '../support/chromium.js'
import { inProject } from '../support/command.js'
import { integer, list, mocked as mockedOpenApi, object, oneOf, ref, string } from '../support/plain-openapi.js'
import { mocked } from '../support/service.js'
import { SOON, useBrowser } from './browser.js'
import { CUSTOMER, NOTES, order, orders } from './orders.js'

const BOB = { ...CUSTOMER, id: 'cus_00000000000002', name: 'Bob', email: 'bob@example.com' }
const ORDER = 'ord_00000000000001'
const AT_ORDER = `records?resource=Order&id=${ORDER}&tenant=north`

function pets(record) {
  const Pet = object({
    'id!': { ...integer, readOnly: true },
    'name!': string,
    age: { ...integer, maximum: 30 },
    legs: { type: ['integer', 'null'], default: 4 },
    chip: { ...string, readOnly: true },
  })
  const operations = {
    'POST /pets': { body: ref('Pet'), reply: ref('Pet') },
    'GET /pets/{id}': { reply: ref('Pet'), path: { id: integer } },
  }
  return mockedOpenApi(operations, { Pet }, {}, { data: { Pet: [{ id: 1, name: 'Rex', ...record }] } })
}

describe.skipIf(leavesOutBrowser)('editing records in the console', () => {
  const open = useBrowser()

  test('an edit goes to the same record after a restart that numbers the rows anew', async () => {
    const page = await open(await orders({ Customer: [CUSTOMER, BOB] }), 'records')
    await page.getByRole('link', { name: BOB.id }).click()
    await page.getByLabel('name', { exact: true }).fill('Robert')
    const restarted = await orders({ Customer: [BOB, CUSTOMER] })
    await page.restartAs(restarted)
    await page.button('Save').click()
    await page.sees('Saved the Customer.')
    expect((await restarted.data()).Customer.map(({ name }) => name)).toEqual(['Robert', 'Ada'])
  })

  test('an edit does not overwrite another record that has since been given its id', async () => {
    const api = await mocked(NOTES, { data: { Note: [{ text: 'mine' }] } })
    const page = await open(api, 'records?resource=Note&id=1')
    await page.getByLabel('text', { exact: true }).fill('edited')
    await api.setData({ Note: [{ text: 'another' }] })
    await page.button('Save').click()
    await page.sees('changed after you began to edit', '[role=alert]')
    expect((await api.data()).Note[0].text).toBe('another')
    await page.button('Undo the edit').click()
    await expect.poll(() => page.getByLabel('text', { exact: true }).inputValue(), SOON).toBe('another')
  })

  test('nor is it added to that record, where the edited field is empty in both', async () => {
    const api = await mocked(NOTES, { data: { Note: [{ text: 'mine' }] } })
    const page = await open(api, 'records?resource=Note&id=1')
    await page.getByLabel('big', { exact: true }).fill('7')
    await api.setData({ Note: [{ text: 'another' }] })
    await page.button('Save').click()
    await page.sees('The text of this Note changed after you began to edit', '[role=alert]')
    expect((await api.data()).Note).toEqual([{ id: 1, text: 'another' }])
  })

  test('a value that does not suit an inferred record is refused, and no other is stored in its place', async () => {
    const api = await pets({ age: 3 })
    for (const [view, button] of [
      ['records?id=1', 'Save'],
      ['records?open=new', 'Create'],
    ]) {
      const page = await open(api.service, view)
      for (const [typed, fault] of [
        ['31', 'at most 30'],
        ['old', 'integer'],
      ]) {
        await page.getByLabel('age', { exact: true }).fill(typed)
        await page.button(button).click()
        await page.sees(fault, '.fault')
      }
    }
    expect((await api.service.data()).Pet).toMatchObject([{ age: 3 }])
  })

  test('an edit leaves a null that has a default, and clears a field that clients cannot set', async () => {
    const api = await pets({ legs: null, chip: 'c1' })
    const page = await open(api.service, 'records?id=1')
    await page.getByLabel('chip', { exact: true }).fill('')
    await page.button('Save').click()
    await page.sees('Saved the Pet.')
    const [{ legs, chip }] = (await api.service.data()).Pet
    expect([legs, chip || undefined]).toEqual([null, undefined])

    const notes = await mocked(NOTES, { data: { Note: [{ text: 'a', pin: '1234' }] } })
    const other = await open(notes, 'records?id=1')
    await other.getByLabel('pin', { exact: true }).fill('')
    await other.button('Save').click()
    await other.sees('Saved the Note.')
    expect((await notes.data()).Note).toEqual([{ id: 1, text: 'a' }])
  })

  test('a saved edit is no longer shown as unsaved, where a move’s input keeps the panel open', async () => {
    const page = await open(await orders({ Order: [order({ id: ORDER, status: 'placed' })] }), AT_ORDER)
    await page.button('pay').click()
    await page.getByLabel('Input of pay').fill('{"amount": 9}')
    await page.getByLabel('note', { exact: true }).fill('gift')
    await page.asked('dismiss', () => page.button('Save').click())
    await page.button('Undo the edit').waitFor({ state: 'detached' })
    expect(await page.getByLabel('Input of pay').inputValue()).toBe('{"amount": 9}')
  })

  test('a double click on a record leaves it open', async () => {
    const page = await open(await orders(), 'records')
    await page.click('td a')
    await page.button('Delete…').waitFor()
    await page.mouse.down({ clickCount: 2 })
    await page.mouse.up({ clickCount: 2 })
    await page.button('Delete…').click()
    await page.sees('Really delete')
  })

  test('a filter that finds nothing says how a value is written', async () => {
    const page = await open(await orders(), 'records?filter=name%3DAda+Lovelace')
    await page.sees('in quotes if it has a space')
  })

  test('an address that names nothing opens nothing else', async () => {
    const api = await mocked(NOTES, { data: { Note: [{ text: 'a' }] } })
    const page = await open(api, 'records?resource=Gone&id=1')
    await page.sees('The contract has no resource Gone.')
    expect(await page.locator('dialog').count()).toBe(0)
    const other = await open(api, 'endpoints?endpoint=DELETE+/gone')
    await other.sees('The contract has no DELETE /gone')
    expect(await other.button('Send').count()).toBe(0)
  })

  test('an unsaved edit holds back the moves, and is dropped only after a question', async () => {
    const page = await open(await orders({ Order: [order({ id: ORDER })] }), 'records?resource=Order')
    await page.click('td a')
    const note = page.getByLabel('note', { exact: true })
    await note.fill('unsaved')
    await page.sees('Save or undo the edit first.')
    expect(await page.button('place').isDisabled()).toBe(true)
    for (const leave of [
      () => page.mouse.click(10, 300),
      () => page.keyboard.press('Escape'),
      () => page.keyboard.press('Escape'),
      () => page.button('Close').click(),
      () => page.evaluate('history.back()'),
      () => page.evaluate('setTimeout(() => location.reload())'),
    ]) {
      await page.asked('dismiss', leave)
      await page.waitForFunction((id) => location.hash.includes(id), ORDER)
      expect([await note.isVisible(), await note.inputValue()]).toEqual([true, 'unsaved'])
    }
    await page.asked('accept', () => page.keyboard.press('Escape'))
    await note.waitFor({ state: 'detached' })
  })

  test('a new record is guarded too, and a changed token does not drop it', async () => {
    const page = await open(await mocked(NOTES), 'records?open=new')
    const text = page.getByLabel('text', { exact: true })
    await text.fill('unsaved')
    await page.asked('dismiss', () => page.mouse.click(10, 300))
    await page.restartAs(await mocked(NOTES, { controlToken: 'new' }))
    await page.getByLabel('Token', { exact: true }).fill('new')
    await page.keyboard.press('Enter')
    await page.button('Create').click()
    await page.sees('unsaved', 'td')
  })

  test('the second click of a double click makes no move and confirms no delete', async () => {
    const api = await orders({ Order: [order({ id: ORDER })] })
    const page = await open(api, AT_ORDER)
    await page.button('place').click()
    await page.button('pay').waitFor()
    await page.secondClick(page.button('cancel'))
    await page.button('Delete…').click()
    await page.sees('No other record is deleted or changed.')
    await page.secondClick(page.button('Really delete'))
    expect(await page.button('Really delete').isVisible()).toBe(true)
    expect((await api.data()).Order).toMatchObject([{ status: 'placed' }])
  })

  test('a delete says what goes with it, or why it would be refused, before it is made', async () => {
    const org = 'org_1'
    const ticket = (id, more?) => ({ id, org, requester: 'ada', subject: id, ...more })
    const comment = { org, ticket: 't1', author: 'ada', text: 'a' }
    const data = {
      Org: [{ id: org, name: 'A' }],
      Ticket: [ticket('t1'), ticket('t2', { parent: 't1' })],
      Comment: [comment, comment],
    }
    const api = await mocked(inProject('examples/helpdesk/contract.md'), { data })
    const page = await open(api, `records?resource=Ticket&id=t1&tenant=${org}`)
    await page.button('Delete…').click()
    await page.sees('This also deletes 2 Comment records.')
    await page.sees('This changes 1 Ticket record.')
    expect((await api.data()).Comment).toHaveLength(2)
    await page.button('Really delete').click()
    await page.sees('Deleted the Ticket.')
    expect((await api.data()).Comment).toEqual([])

    const inUse = await open(await orders({ Order: [order()] }), `records?id=${CUSTOMER.id}&tenant=north`)
    await inUse.button('Delete…').click()
    await inUse.sees('Some Order still refers to this Customer')
    expect(await inUse.button('Really delete').isDisabled()).toBe(true)
  })

  test('suggests only the records of the tenant that is written in', async () => {
    const page = await open(await orders({ Customer: [CUSTOMER, { ...BOB, shop: 'south' }] }), 'records?resource=Order')
    for (const [caller, id] of [
      ['north-admin', CUSTOMER.id],
      ['south-admin', BOB.id],
    ]) {
      await page.getByLabel('Act as').selectOption(caller)
      await page.getByRole('link', { name: 'New Order' }).click()
      await expect
        .poll(() => page.locator('datalist option').evaluateAll((all) => all.map(({ value }) => value)), SOON)
        .toEqual([id])
      await page.button('Close').click()
    }
  })

  test('an inferred record is given a state, and a parent whose list shows it', async () => {
    const id = { ...string, readOnly: true }
    const Task = object({
      'id!': id,
      'title!': string,
      status: { ...oneOf('pending', 'cancelled', 'failed'), readOnly: true },
    })
    const operations = {
      'POST /projects': { body: ref('Project'), reply: ref('Project') },
      'GET /projects/{project}': { reply: ref('Project') },
      'POST /projects/{project}/tasks': { body: ref('Task'), reply: ref('Task') },
      'GET /projects/{project}/tasks': { reply: list(ref('Task')) },
      'GET /projects/{project}/tasks/{id}': { reply: ref('Task') },
      'POST /projects/{project}/tasks/{id}/cancel': { reply: ref('Task') },
    }
    const schemas = { Task, Project: object({ 'id!': id, name: string }) }
    const api = await mockedOpenApi(operations, schemas, {}, { data: { Project: [{ id: 'apollo' }] } })
    const tasks = async () => (await api('GET /projects/apollo/tasks')).body
    const sender = await open(api.service, 'endpoints?endpoint=POST+/projects/{project}/tasks')
    expect(await sender.getByLabel('Path and query').inputValue()).toBe('/projects/apollo/tasks')
    const page = await open(api.service, 'records?resource=Task&open=new')
    await page.getByLabel('status', { exact: true }).selectOption('failed')
    await page.button('Create').click()
    await page.sees('apollo', 'td')
    expect(await tasks()).toMatchObject([{ status: 'failed' }])
    await page.click('td a')
    await page.getByLabel('status', { exact: true }).selectOption('pending')
    await page.button('Save').click()
    await page.sees('pending', 'td')
    expect(await tasks()).toMatchObject([{ status: 'pending' }])
  })
})
