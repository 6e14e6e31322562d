"""Routes that report whether replies reach the seeker."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wakeful.service import Service
from wakeful.store.replies import update_delivery_state, update_seeker_status
from wakeful_models.core.records import AS_KEYWORD, DeliveryState, Identifier, SeekerStatus


class DeliveryReport(BaseModel):
    conversation_id: Identifier
    id: Identifier = Field(description="The reply's id, as posted to `/v1/turns`.")
    state: Annotated[DeliveryState, AS_KEYWORD]


class SeekerStatusReport(BaseModel):
    conversation_id: Identifier
    status: Annotated[SeekerStatus | None, AS_KEYWORD]


class ReportReceipt(BaseModel):
    found: bool = Field(description="False if the reply or conversation is not stored.")


def create_reply_router(service: Service) -> APIRouter:
    router = APIRouter()

    @router.post("/deliveries")
    def post_delivery_state(report: DeliveryReport) -> ReportReceipt:
        """Sets a reply's delivery state. A held, failed or blocked reply is not an answer."""
        with service.database.write([report.conversation_id]) as connection:
            is_found = update_delivery_state(
                connection, report.conversation_id, report.id, report.state, service.clock()
            )
        service.wake_analysis()
        return ReportReceipt(found=is_found)

    @router.post("/seeker-status")
    def post_seeker_status(report: SeekerStatusReport) -> ReportReceipt:
        """Records that the seeker has left or blocked replies, until their next turn."""
        with service.database.write([report.conversation_id]) as connection:
            is_found = update_seeker_status(
                connection, report.conversation_id, report.status, service.clock()
            )
        service.wake_analysis()
        return ReportReceipt(found=is_found)

    return router
